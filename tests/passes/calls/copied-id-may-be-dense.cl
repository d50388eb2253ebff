// An id that one path replaces by a constant has no stride, but even the first tier tests for one. Not so a lookup.
// RUN: %avx2 --schedule=width=8,inline=0,loops=lanes --explain | FileCheck %s
typedef struct {
  global float *x;
  long own, other;
} View;

void push(View *view, int restarts) {
  for (int i = 0; i < restarts; ++i) {
    // CHECK: .cl:[[@LINE+1]]:{{.*}} gather, or dense where a test allows
    const float x = view->x[view->own];
    // CHECK: .cl:[[@LINE+1]]:{{.*}} scatter{{$}}
    view->x[view->other] = x * x;
  }
  if (restarts == 3)
    view->own = 0;
}

kernel void k(global float *x, global const long *links, int restarts) {
  View view = {x, get_global_id(0), links[get_global_id(0)]};
  push(&view, restarts);
  push(&view, restarts + 1);
}
