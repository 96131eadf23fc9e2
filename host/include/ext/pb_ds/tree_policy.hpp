// Stands in for GCC's header of this name.
#pragma once
#include "assoc_container.hpp"
