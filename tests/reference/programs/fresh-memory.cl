#include "inputs.h"

typedef struct {
  char tag;
  int value;
} padded;

kernel void k(BUFFERS) {
  RESULTS(uint);
  local uint shared[128];
  uint own[16], sometimes;
  padded record;
  shared[WORD(0) % 2 + 2 * get_local_id(0)] = WORD(1);
  own[WORD(2) % 16] = WORD(3);
  if (WORD(4) % 2)
    sometimes = 5;
  record.tag = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  PUT(shared[WORD(5) % 128]), PUT(own[WORD(6) % 16]), PUT(sometimes);
  *(global padded *)next = record;
}
