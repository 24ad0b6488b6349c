// A libcuda.so.1 that is too old. The runtime asks its version, and then gives up on it.
extern "C" int cuDriverGetVersion(int* version) {
  *version = 11080;
  return 0;
}
