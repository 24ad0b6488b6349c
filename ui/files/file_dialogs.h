#pragma once

#include <QString>

class QWidget;

namespace warplight {

/// Nothing if it is cancelled. A name typed without a suffix gets the suggestion's.
QString ask_where_to_save(QWidget* parent, const QString& filter, const QString& suggestion);

}  // namespace warplight
