// The source of format-2.bin, the first format with a digest for each kernel. That file must never be rebuilt.
constant uint table[] = {40, 2};

uint sum(constant uint *terms) { return terms[0] + terms[1]; }

kernel void other(global uint *out) { out[get_global_id(0)] = sum(table) + 1; }

kernel void k(global uint *out) { out[get_global_id(0)] = sum(table); }
