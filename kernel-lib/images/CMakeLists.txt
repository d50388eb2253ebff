weft_builtins(image-blocks.cl image-queries.cl image-read.cl image-write.cl)
