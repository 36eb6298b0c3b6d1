// The steps that turn models into a host's objects. Include groundwork.hpp, not this.
#ifndef GROUNDWORK_SCHEDULE_HPP
#define GROUNDWORK_SCHEDULE_HPP

#include "model.hpp"

namespace groundwork {

// Give the model of a GW_STEP_OPEN to a Model, which then owns it.
class Schedule : public detail::Owner<gw_schedule_destroy> {
public:
    using Owner::Owner;

    static Result<Schedule> create() { return detail::adopt<Schedule>(gw_schedule_create); }

    GwStatus show(const Model &arranged) { return gw_schedule_show(handle(), arranged.handle()); }
    GwStatus clear() { return gw_schedule_clear(handle()); }
    GwStatus begin_frame(double milliseconds) {
        return gw_schedule_begin_frame(handle(), milliseconds);
    }
    Result<GwStep> next() { return get<GwStep>(gw_schedule_next); }
};

} // namespace groundwork

#endif
