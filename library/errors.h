#pragma once

#include "core/error.h"
#include "warplight/warplight.h"

namespace wl {

/// Runs `work`, and turns what the engine throws into the public Error.
template <class Work>
decltype(auto) publicly(Work&& work) {
  try {
    return work();
  } catch (const warplight::OutOfMemory& error) {
    throw Error(error.what(), Error::Kind::memory);
  } catch (const warplight::Error& error) {
    const bool is_input = error.blame() == warplight::Blame::input;
    throw Error(error.what(), is_input ? Error::Kind::input : Error::Kind::backend);
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw Error("there is not enough memory", Error::Kind::memory);
  } catch (const std::exception& error) {
    throw Error(error.what(), Error::Kind::backend);
  }
}

}  // namespace wl
