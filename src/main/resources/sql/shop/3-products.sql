-- Every name that a product was bought under. A line's name_number is NULL unless it is a purchase.
CREATE TABLE product_names (
  product_id INTEGER NOT NULL,
  number INTEGER NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (product_id, number)
);
INSERT INTO product_names SELECT id, 0, name FROM products;
CREATE TABLE undo_product_names AS SELECT import_id, id AS product_id, 0 AS number, name FROM undo_products;
ALTER TABLE order_lines ADD COLUMN name_number INTEGER DEFAULT 0;
ALTER TABLE undo_order_lines ADD COLUMN name_number INTEGER DEFAULT 0;

-- What files of products said. NULL is unknown. version is that of the import that wrote the row.
CREATE TABLE catalogue (
  sku TEXT PRIMARY KEY,
  version BIGINT NOT NULL,
  name TEXT,
  price BIGINT,
  image TEXT,
  url TEXT,
  category TEXT,
  stock BIGINT,
  in_stock INTEGER,
  published INTEGER
);
CREATE TABLE undo_catalogue AS SELECT 0 AS import_id, t.* FROM catalogue t LIMIT 0;

-- Derived from the purchases up to the as-of date: the commonest name and the usual recent price.
CREATE TABLE product_sales (
  product_id INTEGER PRIMARY KEY,
  name TEXT,
  price BIGINT NOT NULL,
  purchases BIGINT NOT NULL
);

-- Every product, with the catalogue's word before the orders'. id is NULL if it was never ordered.
CREATE VIEW product_details AS
SELECT p.id, p.sku, COALESCE(c.name, s.name, p.name) AS name,
       COALESCE(c.price, s.price, NULLIF(p.price, 0)) AS price, c.price AS listed_price,
       c.image, c.url, c.category, c.stock,
       COALESCE(c.in_stock, 1) * COALESCE(c.published, 1) AS available,
       p.goods, COALESCE(s.purchases, 0) AS purchases
FROM products p
LEFT JOIN catalogue c ON c.sku = p.sku
LEFT JOIN product_sales s ON s.product_id = p.id
UNION ALL
SELECT NULL, c.sku, COALESCE(c.name, c.sku), c.price, c.price, c.image, c.url, c.category, c.stock,
       COALESCE(c.in_stock, 1) * COALESCE(c.published, 1), 1, 0
FROM catalogue c
WHERE NOT EXISTS (SELECT 1 FROM products p WHERE p.sku = c.sku);
