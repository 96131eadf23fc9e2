// Stands in for GCC's header of this name.
#pragma once
#include "../ext/pb_ds/assoc_container.hpp"
#include "stdc++.h"
