// A header-only C++17 wrapper for groundwork.h. MIT licence.
//
// A method has the name of the C function that documents it: `Plan::route` is `gw_plan_route`. Each
// class owns its handle, and one that is empty or moved from answers GW_ERROR_INVALID_HANDLE.
//
// It throws nothing and needs no RTTI. Where exceptions are on, one from a callback fails the call.
// What is in `groundwork::detail` may change in any release.
#ifndef GROUNDWORK_HPP
#define GROUNDWORK_HPP

#include "groundwork/art.hpp"
#include "groundwork/bundle.hpp"
#include "groundwork/city.hpp"
#include "groundwork/finalizer.hpp"
#include "groundwork/geometry.hpp"
#include "groundwork/ground.hpp"
#include "groundwork/model.hpp"
#include "groundwork/schedule.hpp"
#include "groundwork/traffic.hpp"
#include "groundwork/world.hpp"

#endif
