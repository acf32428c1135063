CREATE TABLE shop_type (
  id BIGINT PRIMARY KEY,
  name VARCHAR(100) NOT NULL
);

CREATE TABLE shop (
  id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name VARCHAR(100) NOT NULL,
  type_id BIGINT NOT NULL REFERENCES shop_type (id),
  address VARCHAR(200) NOT NULL,
  average_price NUMERIC(8, 2) NOT NULL,
  updated_at TIMESTAMP WITH TIME ZONE DEFAULT CURRENT_TIMESTAMP NOT NULL
);

INSERT INTO shop_type VALUES (1, 'Bakery'), (2, 'Bookshop'), (3, 'Florist'), (4, 'Noodle bar'), (5, 'Tea house');

-- 1,000 made-up shops.
INSERT INTO shop (name, type_id, address, average_price)
SELECT t.name || ' no. ' || r.x, t.id, r.x || ' Market Street', 4.5 + MOD(r.x * 7, 40)
FROM SYSTEM_RANGE(1, 1000) r JOIN shop_type t ON t.id = 1 + MOD(r.x - 1, 5)
ORDER BY r.x;
