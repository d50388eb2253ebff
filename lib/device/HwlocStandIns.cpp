// What Weft's private copy of hwloc gets in place of plugins, udev and the environment. It takes the first two as not
// installed. The HWLOC_* variables are meant for the host's own hwloc, and may describe another machine.
#include <cerrno>
#include <cstdio>

// NOLINTBEGIN(readability-identifier-naming): Hwloc.cmake derives the names from those that they replace.
extern "C" {

// Debian's archive addresses the C library's variables in a way that works only within one file.
FILE *weft_hwloc_stderr = fopencookie(nullptr, "w", {}); // Discards complaints, as about a missing /sys.
FILE *weft_hwloc_stdout = stdout;
char *weft_hwloc_program_invocation_name = program_invocation_name;

void *weft_hwloc_dlopen() { return nullptr; }
char *weft_hwloc_getenv() { return nullptr; }
void *weft_hwloc_udev_new() { return nullptr; }
void *weft_hwloc_udev_unref() { return nullptr; }
void *weft_hwloc_udev_device_get_property_value() { return nullptr; }
void *weft_hwloc_udev_device_new_from_subsystem_sysname() { return nullptr; }
void *weft_hwloc_udev_device_unref() { return nullptr; }
}
// NOLINTEND(readability-identifier-naming)
