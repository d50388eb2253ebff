// A cascade of recursive filters on many interleaved channels. Time is sequential, so a work-item takes a channel.
#define SECTIONS 4

typedef struct {
  float b0, b1, b2, a1, a2;
} Section;

__kernel void cascade(__global const short *samples, __global float *filtered, __constant Section *sections,
                      int frames) {
  const int channel = get_global_id(0), channels = get_global_size(0);
  float first[SECTIONS] = {0}, second[SECTIONS] = {0};
  for (int frame = 0; frame < frames; frame++) {
    float value = samples[frame * channels + channel] * (1.0f / 32768);
    for (int s = 0; s < SECTIONS; s++) {
      const float out = sections[s].b0 * value + first[s];
      first[s] = sections[s].b1 * value - sections[s].a1 * out + second[s];
      second[s] = sections[s].b2 * value - sections[s].a2 * out;
      value = out;
    }
    filtered[frame * channels + channel] = value;
  }
}
