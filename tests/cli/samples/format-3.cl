// The source of format-3.bin, the first format that holds its source. That file must never be rebuilt.
kernel void k(global uint *out) { out[get_global_id(0)] = 42; }
