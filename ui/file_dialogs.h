#pragma once

#include <QString>

class QWidget;

// Each starts in the folder of `source`, the open image, and returns nothing if it is cancelled.
namespace warplight {

QString ask_image_to_open(QWidget* parent, const QString& source);
/// A name typed without a suffix gets the suggestion's.
QString ask_where_to_save(QWidget* parent, const QString& filter, const QString& suggestion);
QString ask_where_to_export(QWidget* parent, const QString& source);

}  // namespace warplight
