// flags: -D__HIP_PLATFORM_AMD__ -std=c23
#include <hip/hip_runtime_api.h>

// Clang declares the device's mathematics for HIP; without the attribute they are plain C.
#undef __device__
#define __device__
#include <__clang_hip_libdevice_declares.h>
