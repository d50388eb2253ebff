// ChaCha20. Each work-item encrypts one block of 64 bytes.
#define MIX(a, b, d, bits) x[a] += x[b], x[d] = rotate(x[d] ^ x[a], (uint)bits)
#define QUARTER_ROUND(a, b, c, d) MIX(a, b, d, 16), MIX(c, d, b, 12), MIX(a, b, d, 8), MIX(c, d, b, 7)

__kernel void encrypt(__global const uint *plain, __global uint *cipher, __constant uint *first_state) {
  const size_t block = get_global_id(0);
  uint start[16], x[16];
  for (int i = 0; i < 16; i++)
    start[i] = first_state[i];
  start[12] += block;
  for (int i = 0; i < 16; i++)
    x[i] = start[i];
  for (int round = 0; round < 20; round += 2) {
    QUARTER_ROUND(0, 4, 8, 12);
    QUARTER_ROUND(1, 5, 9, 13);
    QUARTER_ROUND(2, 6, 10, 14);
    QUARTER_ROUND(3, 7, 11, 15);
    QUARTER_ROUND(0, 5, 10, 15);
    QUARTER_ROUND(1, 6, 11, 12);
    QUARTER_ROUND(2, 7, 8, 13);
    QUARTER_ROUND(3, 4, 9, 14);
  }
  for (int i = 0; i < 16; i++)
    cipher[block * 16 + i] = plain[block * 16 + i] ^ (x[i] + start[i]);
}
