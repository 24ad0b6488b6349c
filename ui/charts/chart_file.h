#pragma once

#include "engine/profiling/reports.h"

namespace warplight {

struct CodeReport;

/// An Error unless it ends in .png or .pdf.
void check_chart_path(const std::string& path);

/// A PNG has the views one under another, and a PDF a page for each. It needs a QApplication.
void save_charts(const Profile& profile, const ProfileViews& views, const std::string& path);
void save_chart(const CodeReport& report, const std::string& path);

}  // namespace warplight
