# The first Python on the path need not be the one that the system's OpenCV is for.
function(imports_opencv result python)
  execute_process(COMMAND ${python} -c "import cv2" RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(OPENCV_PYTHON python3 VALIDATOR imports_opencv)

# Without such a Python these fail, and a user's own build is not held up.
foreach(backend reference cpu cuda)
  add_test(NAME pipelines_${backend} COMMAND
    ${OPENCV_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/pipelines_test.py $<TARGET_FILE:warplight> ${backend})
  set_tests_properties(pipelines_${backend} PROPERTIES
    ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/examples/pipelines SKIP_RETURN_CODE 77)
endforeach()
