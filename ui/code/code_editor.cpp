#include "ui/code/code_editor.h"

#include <Qsci/qscilexercpp.h>
#include <Qsci/qscistyle.h>

#include <QFontDatabase>

#include "ui/theme.h"

namespace warplight {
namespace {

class CudaLexer final : public QsciLexerCPP {
 public:
  explicit CudaLexer(QObject* parent) : QsciLexerCPP(parent) {}

  /// The second set is the words of CUDA and of a pixel function.
  [[nodiscard]] const char* keywords(int set) const override {
    if (set != 2) return QsciLexerCPP::keywords(set);
    return "__global__ __device__ __shared__ __constant__ __restrict__ __syncthreads threadIdx "
           "blockIdx blockDim gridDim uchar3 uchar4 float3 float4 constexpr Pixel slider";
  }
};

constexpr QColor paper_colour(0x1b, 0x1b, 0x1b);
constexpr QColor ink_colour(0xda, 0xda, 0xda);
constexpr QColor faint_colour(0x8a, 0x8a, 0x8a);

QFont code_font() { return QFontDatabase::systemFont(QFontDatabase::FixedFont); }

QsciLexer* make_lexer(QObject* parent) {
  using Lexer = QsciLexerCPP;
  auto* lexer = new CudaLexer(parent);
  lexer->setDefaultPaper(paper_colour);
  lexer->setDefaultColor(ink_colour);
  lexer->setPaper(paper_colour);
  lexer->setColor(ink_colour);
  lexer->setFont(code_font());
  const auto paint = [&](const QColor& colour, std::initializer_list<int> styles) {
    for (const int style : styles) lexer->setColor(colour, style);
  };
  paint(faint_colour, {Lexer::Comment, Lexer::CommentLine, Lexer::CommentDoc, Lexer::CommentLineDoc,
                       Lexer::PreProcessorComment});
  paint("#56b4e9", {Lexer::Keyword});
  paint("#8fd8c4", {Lexer::KeywordSet2});
  paint(warning_colour, {Lexer::Number, Lexer::DoubleQuotedString, Lexer::SingleQuotedString});
  paint("#cc79a7", {Lexer::PreProcessor});
  return lexer;
}

}  // namespace

CodeEditor::CodeEditor() {
  setAccessibleName("The code");
  setUtf8(true);
  setEolMode(EolUnix);
  setLexer(make_lexer(this));
  // Code that awaits trust must all be in sight.
  SendScintilla(SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");
  setWrapMode(WrapWord);
  setWrapIndentMode(WrapIndentIndented);
  setAutoIndent(true);
  setIndentationsUseTabs(false);
  setIndentationWidth(2);
  setTabWidth(4);
  setMarginsFont(code_font());
  setMarginLineNumbers(0, true);
  setMarginWidth(0, "0000");
  setMarginWidth(1, 6);
  setMarginsBackgroundColor(paper_colour);
  setMarginsForegroundColor(faint_colour);
  setCaretForegroundColor(ink_colour);
  setSelectionBackgroundColor("#34506a");
  setAnnotationDisplay(AnnotationBoxed);
  setFrameShape(NoFrame);
}

void CodeEditor::replace_text(const QString& text) {
  int line = 0;
  int column = 0;
  getCursorPosition(&line, &column);
  const int first = firstVisibleLine();
  const bool was_read_only = isReadOnly();
  setReadOnly(false);
  selectAll();
  replaceSelectedText(text);
  setReadOnly(was_read_only);
  setCursorPosition(std::min(line, lines() - 1),
                    line < lines() ? std::min(column, lineLength(line)) : 0);
  setFirstVisibleLine(first);
}

void CodeEditor::show_errors(const std::multimap<int, QString>& errors) {
  // The lexer's styles and Scintilla's own lie below this.
  constexpr int style_number = 200;
  const QsciStyle style(style_number, "Error", error_colour, error_colour.darker(450), code_font());
  clearAnnotations();
  for (const auto& [line, message] : errors) {
    const int index = std::clamp(line, 1, lines()) - 1;
    const QString earlier = annotation(index);
    annotate(index, earlier.isEmpty() ? message : earlier + '\n' + message, style);
  }
}

}  // namespace warplight
