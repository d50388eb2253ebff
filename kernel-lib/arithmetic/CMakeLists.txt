weft_builtins(bit-fields.cl dot-product.cl geometric.cl integer.cl interpolation.cl relational.cl shuffle.cl)
