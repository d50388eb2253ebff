// Monte Carlo transport: each photon scatters in a slab until it leaves or is absorbed.
float next_uniform(uint *state) {
  *state = *state * 747796405u + 2891336453u;
  uint word = ((*state >> ((*state >> 28) + 4)) ^ *state) * 277803737u;
  word ^= word >> 22;
  return ((word >> 9) + 0.5f) * 0x1p-23f;
}

enum { REFLECTED, TRANSMITTED, ABSORBED };

__kernel void transport(__global uint *fates, float thickness, float albedo, int photons_each) {
  uint state = get_global_id(0) * 2654435769u;
  uint counts[3] = {0, 0, 0};
  for (int photon = 0; photon < photons_each; photon++) {
    float depth = 0, direction = 1;
    int fate;
    while (true) {
      depth -= direction * log(next_uniform(&state));
      if (depth < 0 || depth > thickness) {
        fate = depth < 0 ? REFLECTED : TRANSMITTED;
        break;
      }
      if (next_uniform(&state) > albedo) {
        fate = ABSORBED;
        break;
      }
      direction = 2 * next_uniform(&state) - 1;
    }
    counts[fate]++;
  }
  for (int i = 0; i < 3; i++)
    atomic_add(&fates[i], counts[i]);
}
