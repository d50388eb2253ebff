// AES-128 in counter mode, with the round table in local memory. Words are little-endian columns of the state.
uint mix_column(__local const uint *table, uint a, uint b, uint c, uint d) {
  return table[a & 255] ^ rotate(table[(b >> 8) & 255], 8u) ^ rotate(table[(c >> 16) & 255], 16u) ^
         rotate(table[d >> 24], 24u);
}

// The second byte of a table entry is the plain substitution.
uint last_column(__local const uint *table, uint a, uint b, uint c, uint d) {
  return (table[a & 255] >> 8 & 0xff) | (table[(b >> 8) & 255] & 0xff00) | (table[(c >> 16) & 255] << 8 & 0xff0000) |
         (table[d >> 24] << 16 & 0xff000000);
}

__kernel void encrypt(__global const uint4 *plain, __global uint4 *cipher, __global const uint *round_table,
                      __constant uint4 *round_keys) {
  __local uint table[256];
  for (int i = get_local_id(0); i < 256; i += get_local_size(0))
    table[i] = round_table[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint block = get_global_id(0);
  uint4 s = (uint4)(block, 0, 0, 0) ^ round_keys[0];
  for (int round = 1; round < 10; round++)
    s = round_keys[round] ^ (uint4)(mix_column(table, s.x, s.y, s.z, s.w), mix_column(table, s.y, s.z, s.w, s.x),
                                    mix_column(table, s.z, s.w, s.x, s.y), mix_column(table, s.w, s.x, s.y, s.z));
  s = round_keys[10] ^ (uint4)(last_column(table, s.x, s.y, s.z, s.w), last_column(table, s.y, s.z, s.w, s.x),
                               last_column(table, s.z, s.w, s.x, s.y), last_column(table, s.w, s.x, s.y, s.z));
  cipher[block] = plain[block] ^ s;
}
