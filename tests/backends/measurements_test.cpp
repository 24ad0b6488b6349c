#include "engine/reports/measurements.h"

#include "core/chain/links.h"
#include "support/errors.h"
#include "support/opencv_test.h"
#include "support/random_steps.h"

namespace warplight {
namespace {

using Cells = std::vector<std::vector<double>>;

Cells rows_of(const Measurement& table) {
  Cells rows;
  for (auto cell = table.cells.begin(); cell != table.cells.end();
       cell += std::ssize(table.columns))
    rows.emplace_back(cell, cell + std::ssize(table.columns));
  return rows;
}

class Measurements : public OpenCvTest {
 protected:
  struct Outcome {
    Image picture;
    std::vector<Cells> tables;
  };

  Outcome run(const Chain& chain, const Image& input, int strips = 0, std::size_t lanes = 1,
              std::size_t memory = 0) {
    Streamer streamer(
        std::vector(lanes, processors_for(GetParam(), {.gpu_memory = memory}).front()));
    std::vector<Finding> findings;
    Outcome outcome{
        streamer.render_image({input, plan_chain(chain, input.shape())}, {}, strips, &findings),
        {}};
    for (const StepTable& step : tables_of(chain, findings))
      outcome.tables.push_back(rows_of(*step.table));
    return outcome;
  }
  Outcome run(std::string_view chain, const Image& input) { return run(parse_chain(chain), input); }

  /// OpenCV's blobs, put in the order of their first pixels.
  void expect_opencvs_blobs(const cv::Mat& input, int connectivity, int least) {
    cv::Mat labels;
    cv::Mat stats;
    cv::Mat centroids;
    std::vector<float> own_labels(
        cv::connectedComponentsWithStats(input, labels, stats, centroids, connectivity));
    cv::Mat painted(input.size(), CV_32F);
    Cells expected;
    for (int i = 0; i < input.size().area(); ++i) {
      const int label = labels.at<int>(i);
      const auto stat = [&](int column) -> double { return stats.at<int>(label, column); };
      if (label > 0 && own_labels[label] == 0 && stat(cv::CC_STAT_AREA) >= least) {
        own_labels[label] = static_cast<float>(expected.size() + 1);
        expected.push_back({own_labels[label], stat(cv::CC_STAT_AREA), stat(cv::CC_STAT_LEFT),
                            stat(cv::CC_STAT_TOP), stat(cv::CC_STAT_WIDTH),
                            stat(cv::CC_STAT_HEIGHT), centroids.at<double>(label, 0),
                            centroids.at<double>(label, 1)});
      }
      painted.at<float>(i) = own_labels[label];
    }
    const std::string chain = concat("components connectivity=", connectivity, " min-area=", least);
    SCOPED_TRACE(concat(chain, " on ", input.cols, "×", input.rows));
    const Outcome as_mask = run(chain, image_from(input));
    EXPECT_TRUE(as_mask.tables.at(0) == expected)
        << as_mask.tables[0].size() << " rows, not " << expected.size();
    EXPECT_TRUE(identical(as_mask.picture, image_from(painted > 0)));
    EXPECT_TRUE(
        identical(run(chain + " output=labels", image_from(input)).picture, image_from(painted)));
  }
};

TEST_P(Measurements, ComponentsAreOpenCvsAtAnyDensityAndWidth) {
  for (const Size size :
       {Size{1, 1}, {1, 90}, {31, 40}, {32, 5}, {33, 9}, {1025, 3}, {2100, 150}}) {
    for (const int level : {-1, 20, 105, 150, 250, 255}) {
      const cv::Mat input = noise(size, gray8) > level;
      expect_opencvs_blobs(input, 8, 0);
      expect_opencvs_blobs(input, 4, 3);
    }
  }
}

TEST_P(Measurements, ComponentsFollowLongAndWindingShapes) {
  cv::Mat shapes = cv::Mat::zeros(700, 2200, CV_8U);
  for (int i = 0; i < 330; i += 4) {
    const std::vector<cv::Point> turn = {{i, i},           {1000 - i, i},  {1000 - i, 690 - i},
                                         {i + 2, 690 - i}, {i + 2, i + 4}, {i + 4, i + 4}};
    cv::polylines(shapes, turn, false, 1);
    cv::line(shapes, {1100 + i, 0}, {1790 + i, 690}, 7);
  }
  cv::line(shapes, {1100, 699}, {2199, 0}, 255);
  for (const int connectivity : {4, 8}) {
    expect_opencvs_blobs(shapes, connectivity, 2);
    expect_opencvs_blobs(smooth_noise({1500, 700}, gray8, 9) > 128, connectivity, 500);
  }
}

TEST_P(Measurements, ComponentsKeepToTheirAreasAndTheirMask) {
  const Image input = image_of({{9, 1}, gray8}, {1, 0, 1, 1, 0, 1, 1, 1, 0});
  const Outcome middle = run("components min-area=2 max-area=2", input);
  EXPECT_EQ(middle.tables.at(0), (Cells{{1, 2, 2, 0, 2, 1, 2.5, 0}}));
  EXPECT_EQ(samples_of(middle.picture), (std::vector<float>{0, 0, 255, 255, 0, 0, 0, 0, 0}));
  const Image mask = image_of({{9, 1}, {Depth::u16, false}}, {0, 0, 0, 0, 0, 1, 0, 1, 1});
  EXPECT_EQ(run(with_file("components mask=m", mask), input).tables.at(0),
            (Cells{{1, 1, 5, 0, 1, 1, 5, 0}, {2, 1, 7, 0, 1, 1, 7, 0}}));
  EXPECT_TRUE(
      mentions(error_of([&] { run("components min-area=3 max-area=2", input); }), {"min-area"}));
  EXPECT_TRUE(mentions(error_of([&] { run("measure mix=0.5", input); }), {"mix"}));
}

TEST_P(Measurements, MeasureIsMeanStdDevAndMinMaxLoc) {
  for (const Format format : all_formats()) {
    const Image input = wide_noise_image({{1003, 77}, format}, random_);
    const cv::Mat mask = noise({1003, 77}, gray8) > 150;
    const Outcome outcome = run(with_file("measure | measure mask=m", image_from(mask)), input);
    EXPECT_TRUE(identical(outcome.picture, input));
    std::vector<cv::Mat> channels;
    cv::split(mat_of(input.rows()), channels);
    if (!format.colour && format.alpha) channels = {channels[0], channels[3]};
    for (const int step : {0, 1}) {
      ASSERT_EQ(outcome.tables.at(step).size(), channels.size());
      const cv::Mat chosen = step == 1 ? mask : cv::Mat(mask.size(), CV_8U, cv::Scalar(1));
      for (std::size_t c = 0; c < channels.size(); ++c) {
        cv::Scalar mean;
        cv::Scalar deviation;
        std::array<double, 2> ends{};
        cv::meanStdDev(channels[c], mean, deviation, chosen);
        cv::minMaxLoc(channels[c], ends.data(), &ends[1], nullptr, nullptr, chosen);
        const std::array<double, 5> expected = {1. * cv::countNonZero(chosen), mean[0],
                                                deviation[0], ends[0], ends[1]};
        for (std::size_t i = 0; i < expected.size(); ++i)
          EXPECT_NEAR(outcome.tables[step][c][i], expected.at(i), 1e-9 * std::abs(expected.at(i)))
              << to_text(format) << ", column " << i;
      }
    }
  }
}

TEST_P(Measurements, SumsOfFloatsAreExactAndLeaveOutWhatIsNotFinite) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const Shape shape{{7, 1}, {Depth::f32, false}};
  const std::vector<double> row =
      run("measure", image_of(shape, {3e38F, 0x1p-140F, -3e38F, infinity, 0x3p-140F, std::nanf(""),
                                      -infinity}))
          .tables.at(0)
          .at(0);
  EXPECT_EQ(row[0], 4);
  EXPECT_EQ(row[1], 0x1p-140);
  EXPECT_DOUBLE_EQ(row[2], 3e38F / std::sqrt(2.));
  EXPECT_EQ(row[3], -3e38F);
  EXPECT_EQ(run("measure", image_of({{999, 99}, shape.format}, {0.1F})).tables.at(0),
            (Cells{{999 * 99, 0.1F, 0, 0.1F, 0.1F}}));
  const std::vector<double> none =
      run("measure mask=@source", image_of(shape, {0})).tables.at(0).at(0);
  EXPECT_EQ(none[0], 0);
  EXPECT_TRUE(std::isnan(none[1]));
}

TEST_P(Measurements, TablesDoNotDependOnTheSplitOrTheBackend) {
  const Chain chain = parse_chain(
      "invert | measure | threshold level=140 as=bright | components min-area=3 | measure "
      "from=@source mask=@bright | "
      "dilate | measure | distance from=@bright | normalize | measure");
  for (const Format format : {gray8, Format{Depth::u16}, Format{Depth::f32, true, true}}) {
    const Image input = wide_noise_image({{611, 403}, format}, random_);
    const Outcome whole = run(chain, input, 1);
    ASSERT_EQ(whole.tables.size(), 5U);
    for (const Outcome& split :
         {run(chain, input, 7), run(chain, input, 0, 3), run(chain, input, 0, 1, megabyte)}) {
      // `cpu` may stretch a float with other last bits where it has the whole image.
      const std::size_t exact_tables = GetParam() == BackendKind::cpu ? 4 : 5;
      EXPECT_TRUE(std::equal(whole.tables.begin(), whole.tables.begin() + exact_tables,
                             split.tables.begin()))
          << to_text(format);
      EXPECT_TRUE(within(rounded, split.picture, whole.picture));
    }
    std::vector<Finding> truth;
    Streamer(processors_for(BackendKind::reference))
        .render_image({input, plan_chain(chain, input.shape())}, {}, 1, &truth);
    for (std::size_t i = 0; i < 4; ++i)
      EXPECT_TRUE(whole.tables[i] == rows_of(*tables_of(chain, truth).at(i).table)) << i;
  }
}

TEST_P(Measurements, MeasureTakesAnImageThatDoesNotFit) {
  const Image input = noise_image({{1500, 1000}, rgb8}, random_);
  for (const char* text : {"measure", "invert | measure", "measure | resize scale=0.1 | measure"})
    EXPECT_TRUE(run(parse_chain(text), input, 0, 1, megabyte).tables == run(text, input).tables)
        << text;
}

TEST_P(Measurements, ARemapOfTheSourceByComputedMapsRunsInStrips) {
  const Image input = noise_image({{60, 40}, rgb8}, random_);
  const Chain chain = parse_chain(
      "gray | depth to=float | multiply value=9000 as=x | flip as=y | remap from=@source x=@x "
      "y=@y");
  EXPECT_TRUE(identical(run(chain, input, 3).picture, run(chain, input, 1).picture));
}

TEST_P(Measurements, AStepThatMeasuresRunsThoughNothingReadsIt) {
  const Chain chain = parse_chain(
      "invert as=result | components from=@source | measure | measure | invert from=@result | "
      "!measure");
  EXPECT_TRUE(unused_notices(chain).empty());
  const Image input = image_of({{3, 1}, gray8}, {9, 0, 30});
  for (const int strips : {1, 2}) {
    const Outcome outcome = run(chain, input, strips);
    EXPECT_TRUE(identical(outcome.picture, input));
    ASSERT_EQ(outcome.tables.size(), 3U);
    EXPECT_EQ(outcome.tables[0].size(), 2U);
    EXPECT_EQ(outcome.tables[2][0][1], 170);
  }
}

TEST_P(Measurements, RandomGraphsGiveTheSameTablesInStrips) {
  for (int i = 0; i < 40; ++i) {
    const Image input = noise_image(
        {{between(1, 90, random_), between(2, 50, random_)}, all_formats().at(i % 12)}, random_);
    Chain chain = random_graph(5, input.shape(), random_);
    chain.insert(chain.begin() + between(0, 5, random_), Step(operation_named("measure")));
    const Outcome whole = run(chain, input, 1);
    const Outcome split = run(chain, input, 3, 2);
    ASSERT_EQ(split.tables.size(), whole.tables.size()) << chain_line(chain);
    ASSERT_FALSE(whole.tables.empty());
    // Its regions are only within each step's tolerance.
    if (GetParam() == BackendKind::cpu) continue;
    EXPECT_EQ(testing::PrintToString(split.tables), testing::PrintToString(whole.tables))
        << chain_line(chain);
  }
}

ON_ALL_BACKENDS(Measurements);

}  // namespace
}  // namespace warplight
