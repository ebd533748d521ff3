/* nanobind comes as source, to be compiled into each module. */
#include <nb_combined.cpp>
