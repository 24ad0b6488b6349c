#pragma once

#include <QString>

class QWidget;

// Each starts in the folder of `source`, the open image, and returns nothing if it is cancelled.
namespace warplight {

QString ask_image_to_open(QWidget* parent, const QString& source);
QString ask_where_to_export(QWidget* parent, const QString& source);

}  // namespace warplight
