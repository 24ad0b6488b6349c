#pragma once

#include <QDir>
#include <QSettings>
#include <filesystem>

// Where the editor keeps things between runs.
namespace warplight {

/// Under the user's data folder. It is made if it is missing.
QDir own_folder(const QString& name);
QSettings settings();

/// By whatever name or link. False if either is missing.
bool is_same_file(const QString& a, const QString& b);
bool is_sample(const QString& source);
/// NAME.EXT.chain beside an image. A sample's is in the user's data folder.
std::filesystem::path saved_chain_path(const QString& source);
/// Where dialogs start: the image's folder, unless it is a sample or was pasted.
QDir folder_of(const QString& source);
/// What was typed into a dialog that started in `folder`, in full.
QString typed_path(const QDir& folder, const QString& text);
/// Without an extension, beside the image.
QString export_name_for(const QString& source);

}  // namespace warplight
