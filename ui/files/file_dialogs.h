#pragma once

#include <QString>

class QWidget;

namespace warplight {

/// For a dialog that opens images. An image is known by its content, so any name is on offer too.
QString image_filter();

/// Nothing if it is cancelled. A name typed without a suffix gets the suggestion's.
QString ask_where_to_save(QWidget* parent, const QString& filter, const QString& suggestion);

}  // namespace warplight
