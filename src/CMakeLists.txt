# A folder includes only from those before it.
foreach(folder exec comm sparse method coarsening smoothers direct multigrid auxiliary composition
               krylov policy preparation solver session io gallery trilinos amgx petsc driver)
  if(folder MATCHES "amgx|petsc|driver" AND NOT Plinthos_ENABLE_TOOLS)
    continue()
  endif()
  if(folder MATCHES "trilinos|driver" AND NOT Plinthos_ENABLE_TRILINOS)
    continue()
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
