SELECT sku, name, category, price, stock, goods AS is_goods FROM product_details
