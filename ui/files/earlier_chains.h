#pragma once

#include <QFileInfo>

#include "core/chain/chain.h"

// The chains that an image had before they were replaced, as files in the user's data folder.
namespace warplight {

/// An Error if it cannot be written. An empty chain, or the newest one again, is not kept.
void keep_earlier_chain(const QString& source, const Chain& chain);

/// The image has been renamed.
void move_earlier_chains(const QString& from, const QString& to);

/// The newest is first.
QFileInfoList earlier_chains(const QString& source);

}  // namespace warplight
