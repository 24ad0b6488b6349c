#include "engine/files/metadata/xmp.h"

#include <glib.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <pugixml.hpp>
#include <sstream>

#include "core/text.h"
#include "engine/files/metadata/binary.h"

namespace warplight {
namespace {

using Node = pugi::xml_node;

struct Name {
  std::string local;      ///< In lower case.
  std::string space;      ///< The address of its namespace, in lower case.
  std::string last_word;  ///< As it is spelled, from the last capitals on: `Lat` of `LRFTargetLat`.
};

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

Name name_of(std::string_view name, Node within) {
  const std::size_t colon = name.find(':');
  const std::string declaration =
      colon == std::string_view::npos ? "xmlns" : concat("xmlns:", name.substr(0, colon));
  while (within && !within.attribute(declaration.c_str())) within = within.parent();
  const std::string_view local = local_name(name);
  std::size_t start = local.size();
  while (start > 0 && !g_ascii_isupper(local[start - 1])) --start;
  while (start > 0 && g_ascii_isupper(local[start - 1])) --start;
  return {lower_case(local), lower_case(within.attribute(declaration.c_str()).value()),
          std::string(local.substr(start))};
}

bool has_any(const std::string& text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

/// By name alone, because every maker of cameras and drones has a namespace of its own.
bool is_private(const Name& name) {
  constexpr std::array<std::string_view, 11> names = {
      "city",          "state",       "country",         "countrycode",
      "location",      "sublocation", "locationcreated", "locationshown",
      "imageuniqueid", "earthpos",    "provincestate"};
  constexpr std::array<std::string_view, 5> endings = {"Lat", "Lon", "Lng", "Alt", "SN"};
  // RDF's own Alt is a list of alternatives.
  const bool is_rdf = contains(name.space, "rdf-syntax");
  return name.local.starts_with("gps") ||
         (!is_rdf && std::ranges::count(endings, name.last_word) > 0) ||
         std::ranges::count(names, name.local) > 0 ||
         has_any(name.local, {"serial", "latitude", "longitude", "longtitude", "altitude",
                              "coordinates", "locality", "footprint", "termslocation"});
}

/// Copies of the picture as it was, and what speaks of parts of a file that are no longer there.
bool is_outdated(const Name& name) {
  return has_any(name.local, {"thumbnail", "motionphoto", "microvideo", "hasextendedxmp",
                              "makernote", "iccprofile", "colorspace"}) ||
         has_any(name.space,
                 {"/photos/1.0/image/", "/photos/1.0/depthmap/", "/photos/1.0/container/",
                  "/photos/dd/1.0/", "hdr-gain-map", "hdrgainmap", "/xap/1.0/g/img/"}) ||
         (name.local == "orientation" && contains(name.space, "/tiff/"));
}

/// Removes the properties that `unwanted` picks, as attributes or as elements, and counts them.
int remove_properties(Node root, const std::function<bool(const Name&)>& unwanted) {
  int removed = 0;
  // Not by recursion, which a packet could nest deeply enough to overflow.
  for (std::vector<Node> open = {root}; !open.empty();) {
    Node node = open.back();
    open.pop_back();
    for (const pugi::xml_attribute& attribute :
         std::vector(node.attributes_begin(), node.attributes_end())) {
      const std::string_view name = attribute.name();
      if (!name.starts_with("xmlns") && unwanted(name_of(name, node)))
        removed += node.remove_attribute(attribute) ? 1 : 0;
    }
    for (const Node& child : std::vector(node.begin(), node.end())) {
      if (child.type() != pugi::node_element) continue;
      if (unwanted(name_of(child.name(), child))) {
        removed += node.remove_child(child) ? 1 : 0;
      } else {
        open.push_back(child);
      }
    }
  }
  return removed;
}

bool parse(pugi::xml_document& document, const std::string& packet) {
  return document.load_buffer(packet.data(), packet.size(),
                              pugi::parse_default | pugi::parse_pi | pugi::parse_ws_pcdata_single);
}

std::string text_of(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, "", pugi::format_raw | pugi::format_no_declaration, pugi::encoding_utf8);
  return text.str();
}

Node rdf_of(const pugi::xml_document& document) {
  return document.find_node([](const Node& node) { return local_name(node.name()) == "RDF"; });
}

std::size_t length_of(const Node& node) {
  std::ostringstream text;
  node.print(text, "", pugi::format_raw);
  return text.view().size();
}

bool is_property(std::string_view attribute) {
  return !attribute.starts_with("xml") && local_name(attribute) != "about";
}

/// Of the properties that are longer than `length`, leaves a packet only those, or only the others.
void keep_by_length(const pugi::xml_document& document, std::size_t length, bool longer) {
  for (Node description : rdf_of(document).children()) {
    for (const pugi::xml_attribute& attribute :
         std::vector(description.attributes_begin(), description.attributes_end())) {
      if (is_property(attribute.name()) &&
          (std::string_view(attribute.value()).size() > length) != longer)
        description.remove_attribute(attribute);
    }
    for (const Node& child : std::vector(description.begin(), description.end())) {
      if ((length_of(child) > length) != longer) description.remove_child(child);
    }
  }
}

}  // namespace

std::optional<CleanXmp> clean_xmp(const std::string& packet, bool keep_private) {
  pugi::xml_document document;
  if (!parse(document, packet)) return std::nullopt;
  const int outdated = remove_properties(document, is_outdated);
  const int secrets = keep_private ? 0 : remove_properties(document, is_private);
  // UTF-16 is rewritten too, because only some formats allow it.
  const bool unchanged = outdated + secrets == 0 && packet.find('\0') == std::string::npos;
  return CleanXmp{unchanged ? packet : text_of(document), secrets > 0};
}

SplitXmp split_xmp(const std::string& packet, std::size_t limit) {
  if (packet.size() <= limit) return {packet};
  pugi::xml_document standard;
  pugi::xml_document extended;
  // It may have been only its padding that was too long.
  if (parse(standard, packet) && text_of(standard).size() <= limit) return {text_of(standard)};
  // The short properties stay where a reader that knows only the standard part finds them.
  for (std::size_t length = limit / 2;; length /= 2) {
    parse(standard, packet);
    extended.reset();
    extended.append_copy(standard.document_element());
    keep_by_length(standard, length, false);
    keep_by_length(extended, length, true);
    SplitXmp parts{{}, text_of(extended)};
    const std::unique_ptr<char, decltype(&g_free)> sum(
        g_compute_checksum_for_string(G_CHECKSUM_MD5, parts.extended.data(),
                                      std::ssize(parts.extended)),
        g_free);
    for (const char digit : std::string_view(sum.get())) parts.digest += g_ascii_toupper(digit);
    Node note = rdf_of(standard).first_child();
    if (!note.attribute("xmlns:xmpNote"))
      note.append_attribute("xmlns:xmpNote") = "http://ns.adobe.com/xmp/note/";
    note.append_attribute("xmpNote:HasExtendedXMP") = parts.digest.c_str();
    parts.standard = text_of(standard);
    if (parts.standard.size() <= limit) return parts;
    if (length == 0) return {};
  }
}

std::string joined_xmp(const std::string& standard, const std::string& extended) {
  pugi::xml_document whole;
  pugi::xml_document more;
  if (extended.empty() || !parse(whole, standard) || !parse(more, extended)) return standard;
  for (const Node& description : rdf_of(more).children()) {
    Node copy = rdf_of(whole).append_copy(description);
    // It leaves the elements above it behind, and they may have declared its namespaces.
    for (Node above = description.parent(); above; above = above.parent()) {
      for (const pugi::xml_attribute& attribute : above.attributes()) {
        if (std::string_view(attribute.name()).starts_with("xmlns") &&
            !copy.attribute(attribute.name()))
          copy.append_copy(attribute);
      }
    }
  }
  return text_of(whole);
}

}  // namespace warplight
