// The scripts and CMake's search for CUDA, on made-up systems.

#include "support/checkout.h"
#include "support/command_line.h"

namespace warplight {
namespace {

class Installing : public CommandLine {
 protected:
  Installing() { std::filesystem::create_directory(folder_ / "bin"); }

  /// A shell script that stands in for a system's program.
  void fake(const std::string& name, const std::string& commands) {
    folder_.write("bin/" + name, "#!/bin/sh\n" + commands + "\n");
    std::filesystem::permissions(folder_ / ("bin/" + name), std::filesystem::perms::owner_all);
  }
  /// Only the made-up nvcc can be found.
  Outcome configure(const std::string& mode) {
    folder_.write("CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.25)\nproject(trial NONE)\n"
                  "set(CMAKE_FIND_ROOT_PATH ${CMAKE_SOURCE_DIR})\n"
                  "set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM ONLY)\n"
                  "include(\"" +
                      in_checkout("cmake/Cuda.cmake") + "\")\n");
    return shell(
        concat("unset CUDACXX CUDAHOSTCXX; PATH=$PWD/bin:$PATH CUDA_PATH=/ cmake -G Ninja -B out "
               "-DWARPLIGHT_CUDA=",
               mode));
  }
  Outcome install_for_build(const std::string& path) {
    folder_.write("script", "set -eu; source '" + in_checkout("scripts/common.sh") +
                                "'; PATH=" + path + "; install_packages build");
    return shell("bash script");
  }
};

TEST_F(Installing, WithADriverAndNoToolkitItSaysWhichOneToInstall) {
  fake("nvidia-smi", "echo '| Driver Version: 550.120  CUDA Version: 12.4 |'");
  const Outcome outcome = configure("AUTO");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, {"CPU only", "no newer than the driver's 12.4"}));
  EXPECT_TRUE(mentions(folder_.read("out/CMakeCache.txt"), {"WARPLIGHT_MISSES_GPU:INTERNAL=ON"}));
}

TEST_F(Installing, AnNvccThatCannotCompileStopsOnlyABuildThatAskedForKernels) {
  fake("nvcc", "[ $1 = --version ] && echo release 12.8 && exit; echo 'error: cospi' >&2; exit 1");
  const Outcome outcome = configure("AUTO");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, {"cannot compile", "error: cospi", "CPU only"}));
  EXPECT_NE(configure("ON").status, 0);
}

TEST_F(Installing, APackageThatOnlySomeSystemsHaveIsInstalledOnlyThere) {
  fake("dpkg-query",
       "case $4 in libqt6opengl6-dev | libheif-plugin-*) ;; *) echo installed ;; esac");
  fake("apt-cache", "case $2 in libheif-plugin-aomenc) echo 'Version: 1' ;; esac");
  fake("apt-get", "echo \"$@\" >>asked");
  fake("sudo", "\"$@\"");
  EXPECT_EQ(install_for_build("$PWD/bin:$PATH").status, 0);
  EXPECT_EQ(folder_.read("asked"),
            "install -y -qq --no-install-recommends libheif-plugin-aomenc\n");
}

TEST_F(Installing, WithoutAptItListsWhatIsNeeded) {
  ASSERT_EQ(shell("for name in sed xargs echo fold; do ln -s $(which $name) bin; done").status, 0);
  const Outcome outcome = install_for_build("$PWD/bin");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, {"no apt", "libvips-dev", "libraw-dev"}));
  EXPECT_FALSE(contains(outcome.err, "?"));
}

}  // namespace
}  // namespace warplight
