# A folder includes only from those before it.
foreach(folder exec comm sparse coarsening smoothers multigrid krylov solver
               io gallery trilinos amgx driver)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
