// Gradient descent with momentum: a stream of three arrays in and two out, bound by memory alone.
__kernel void descend(__global const float *weights, __global const float *velocity, __global const float *gradient,
                      __global float *new_weights, __global float *new_velocity, float rate, uint count) {
  const uint i = get_global_id(0);
  if (i < count) {
    const float moved = 0.875f * velocity[i] + gradient[i];
    new_velocity[i] = moved;
    new_weights[i] = weights[i] - rate * moved;
  }
}
