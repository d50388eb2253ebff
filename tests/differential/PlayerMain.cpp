// Weft's half of weft-differential, for a driver that runs under an emulator. Its standard input is the socket.
#include "Wire.h"

#include <unistd.h>

int main() { weft::differential::playCases(STDIN_FILENO); }
