# Each block of C++, XML or CMake in the manual must be a part of a file that the tests build or run.
#
#   cmake -DROOT=<checkout> -P check_docs.cmake

# The text without its white space, and without the characters that split or nest CMake's lists.
function(read_squeezed result file)
  file(READ ${file} content)
  string(REGEX REPLACE "```(cpp|xml|cmake)\n" "```\\1@" content "${content}")
  string(REGEX REPLACE "[][; \n]" "" content "${content}")
  set(${result} "${content}" PARENT_SCOPE)
endfunction()

file(GLOB sources LIST_DIRECTORIES false ${ROOT}/example/* ${ROOT}/xml-params/*
     ${ROOT}/test/package/* ${ROOT}/test/trilinos/*.cpp)
foreach(source IN LISTS sources)
  read_squeezed(content ${source})
  string(APPEND tested "${content}")
endforeach()

foreach(page quick-start tutorial trilinos matrices maxwell muelu installing)
  read_squeezed(content ${ROOT}/docs/${page}.md)
  string(REGEX MATCHALL "```(cpp|xml|cmake)@[^`]*" blocks "${content}")
  if(NOT blocks)
    message(SEND_ERROR "docs/${page}.md has no code")
  endif()
  foreach(block IN LISTS blocks)
    string(REGEX REPLACE "^```[a-z]+@" "" code "${block}")
    string(FIND "${tested}" "${code}" place)
    if(place EQUAL -1)
      message(SEND_ERROR "docs/${page}.md has code that is in no example: ${code}")
    endif()
  endforeach()
endforeach()
