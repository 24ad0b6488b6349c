#pragma once

#include "engine/code/source.h"

// Code runs only if the user has typed it or has agreed to it. What was agreed to is remembered by
// its digest, in a file of the user's own.
namespace warplight {

/// What is known of the code in a chain.
enum class Trust {
  remembered,  ///< It runs only if it was trusted before.
  typed,       ///< The user has typed the chain, so it runs.
  granted      ///< The user has asked for it to run, now and later.
};

bool is_trusted(const CodeSource& source);
void remember_trust(const CodeSource& source);
/// An Error unless it may run. That names all the code of its chain that `--trust` would run.
void check_trust(const CodeSource& source, Trust trust, const Chain& chain);

/// Where the code lies that the chain would run, and that is not trusted: its files, or the steps
/// that hold it.
std::vector<std::string> untrusted_code_in(const Chain& chain);
/// The end of a refusal: what to read, and how to agree to it.
std::string trust_advice(const std::vector<std::string>& places);

/// Whether it has code that is not trusted, or that cannot be read to tell.
bool has_untrusted_code(const Step& step);

}  // namespace warplight
