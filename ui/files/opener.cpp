#include "ui/files/opener.h"

#include <QBuffer>
#include <QDateTime>

#include "engine/batch/batch_files.h"
#include "engine/editing/look.h"
#include "engine/files/file_bytes.h"
#include "engine/run/coded_run.h"
#include "ui/files/exporter.h"
#include "ui/files/places.h"

namespace warplight {
namespace {

constexpr int most_recent = 10;

QString full_name(const QString& source) {
  return is_sample(source) ? source : QFileInfo(source).absoluteFilePath();
}

}  // namespace

QString built_in_sample(BackendChoice backend) {
  return gets_gpu(backend) ? "sample:6000x4000:float" : "sample:2400x1600:float";
}

Opener::Opener(Document& document, ChainKeeper& keeper, const Exporter& exporter, Banners& banners)
    : document_(document), keeper_(keeper), exporter_(exporter), banners_(banners) {
  connect(&document, &Document::source_moved, this, &Opener::look_around);
}

QStringList Opener::recent() { return settings().value("recent").toStringList(); }

QString Opener::last() { return settings().value("last").toString(); }

void Opener::start(Image image, const QString& source, const std::optional<Chain>& given,
                   const Chain& if_neither) {
  const std::optional<Chain> saved = keeper_.saved_for(source);
  keeps_chain_ = given.has_value();
  document_.open(std::move(image), full_name(source), given.value_or(saved.value_or(if_neither)));
  if (given && saved && given != saved) {
    keeper_.pass_over_saved();
    banners_.news.say("This image has saved edits. An edit here would move them to a .bak file.",
                      {{"Use the saved chain", [this, saved] { document_.set_chain(*saved); }}});
  }
  offer_preview(source);
  look_around();
}

void Opener::offer_preview(const QString& source) {
  loading_.queue([this, path = source.toStdString()](const Background::Task& task) {
    const Image preview = load_preview(path, task.stop);
    if (preview.empty()) return;
    task.report([this, shape = preview.shape(),
                 picture = std::make_shared<const Pyramid>(preview, task.stop)] {
      emit previewed(shape, picture);
    });
  });
}

Opener::Load Opener::load_of(const QString& source) const {
  if (!allows_gpu(exporter_.processing().backend))
    return std::bind_front(load_image, source.toStdString());
  return std::bind_front(load_image_with, exporter_.gpu_options(), source.toStdString());
}

void Opener::open(const QString& path, const std::function<void()>& then) {
  if (path.isEmpty()) return;
  const QString source = full_name(path);
  begin(source, load_of(path), [=, this](Image image) {
    if (adopt(std::move(image), source) && then) then();
  });
}

void Opener::reload() {
  begin(document_.source(), load_of(document_.source()),
        [this](Image image) { document_.replace_image(std::move(image)); });
}

void Opener::step(int by) {
  // From the one that is on its way, so that a key can be pressed faster than images load.
  qsizetype index = neighbours_.indexOf(is_opening() ? awaited_ : document_.source());
  // And past those that have just failed to open.
  while (index >= 0 && unreadable_.contains(neighbours_.value(index + by))) index += by;
  if (index >= 0 || !is_opening()) open(neighbours_.value(index + by));
}

void Opener::open_pasted(const QImage& image) {
  const QString path = own_folder("pasted").filePath(
      QDateTime::currentDateTime().toString("'pasted'-yyyyMMdd-HHmmss-zzz'.png'"));
  const auto load = [image, file = path.toStdString()](const std::stop_token& stop) {
    constexpr int quick = 80;
    QBuffer png;
    image.save(&png, "PNG", quick);
    write_file(file, png.data().toStdString());
    return load_image(file, stop);
  };
  begin(path, load, [this, path](Image pasted) { adopt(std::move(pasted), path); });
}

void Opener::begin(const QString& source, const Load& load, const std::function<void(Image)>& use) {
  loading_.stop();
  awaited_ = source;
  banners_.error.say({});
  banners_.opening.begin_work("Opening " + source, [this] {
    loading_.stop();
    emit given_up();
    end();
  });
  emit given_up();
  offer_preview(source);
  loading_.queue(
      [=, this](const Background::Task& task) {
        task.report([=, this, image = load(task.stop)] {
          banners_.opening.say({});
          use(image);
          end();
        });
      },
      [this, source](const QString& cause) {
        unreadable_.append(source);
        banners_.error.say(cause);
        emit given_up();
        end();
      });
}

void Opener::end() {
  awaited_.clear();
  banners_.opening.say({});
  emit settled();
}

bool Opener::adopt(Image image, const QString& source) {
  // Asked only now, because the file may not open, and editing goes on meanwhile.
  if (!keeper_.may_leave()) {
    emit given_up();
    return false;
  }
  const Chain last = look_of(document_.chain());
  const std::optional<Chain> saved = keeper_.saved_for(source);
  document_.open(std::move(image), source, saved.value_or(keeps_chain_ ? last : Chain()));
  if (keeps_chain_ && document_.chain() != document_.completed(last)) {
    banners_.news.mention("This image has its own saved chain.",
                          {{"Use the last image's", [this, last] { document_.set_chain(last); }}});
  } else {
    banners_.news.say({});
  }
  look_around();
  return true;
}

void Opener::look_around() {
  listing_.stop();
  unreadable_.clear();
  const QString source = document_.source();
  const auto found = [this](const QStringList& paths) {
    neighbours_ = paths;
    emit neighbours_changed();
  };
  settings().setValue("last", is_sample(source) ? QString() : source);
  if (is_sample(source)) return found({});
  listing_.queue(
      [=](const Background::Task& task) {
        QStringList recent_files = recent();
        recent_files.removeAll(source);
        recent_files.prepend(source);
        settings().setValue("recent", recent_files.mid(0, most_recent));
        QStringList paths;
        for (const auto& path : images_in(QFileInfo(source).path().toStdString())) {
          paths.append(QString::fromStdString(path));
        }
        task.report([=] { found(paths); });
      },
      [=](const QString& /*cause*/) { found({}); });
}

}  // namespace warplight
