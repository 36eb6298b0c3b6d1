#include "GroundworkTravellers.h"

#include "GroundworkAxes.h"
#include "GroundworkLog.h"

bool UGroundworkTravellers::Place(int32 Index, int64 Way, double Along) {
    using namespace Groundwork;
    return Logged(
        Core.place(static_cast<size_t>(Index), static_cast<GwWayId>(Way), ToMetres(Along)));
}

bool UGroundworkTravellers::Follow(int32 Index, const FGroundworkRoute &Route) {
    using namespace Groundwork;
    groundwork::Route InCore;
    InCore.ends = {ToMetres(Route.Start), ToMetres(Route.End)};
    for (const int64 Way : Route.Ways) {
        InCore.ways.push_back(static_cast<GwWayId>(Way));
    }
    return Logged(Core.follow(static_cast<size_t>(Index), InCore));
}

void UGroundworkTravellers::KeepAside(int32 Index, double Distance) {
    using namespace Groundwork;
    Succeeded(Core.keep_aside(static_cast<size_t>(Index), static_cast<float>(ToMetres(Distance))));
}

bool UGroundworkTravellers::Advance(const TArray<float> &Speeds, float Seconds,
                                    TArray<FTransform> &Poses) {
    using namespace Groundwork;
    CoreSpeeds.clear();
    for (const float Speed : Speeds) {
        CoreSpeeds.push_back(static_cast<float>(ToMetres(Speed)));
    }
    Poses.Reset();
    if (!Succeeded(Core.advance(CoreSpeeds, Seconds, CorePoses))) {
        return false;
    }
    for (const groundwork::Pose &Pose : CorePoses) {
        Poses.Add(PoseToUnreal(Pose));
    }
    return true;
}

FGroundworkTraveller UGroundworkTravellers::GetState(int32 Index) const {
    using namespace Groundwork;
    const GwTraveller State = Logged(Core.state(static_cast<size_t>(Index)));
    return {static_cast<EGroundworkTravellerStatus>(State.status), static_cast<int64>(State.way),
            static_cast<int64>(State.next), ToCentimetres(State.along), ToCentimetres(State.left)};
}

TArray<float> UGroundworkTravellers::GetGaps(float Most) const {
    using namespace Groundwork;
    TArray<float> Gaps;
    for (const float Gap : Logged(Core.gaps(static_cast<float>(ToMetres(Most))))) {
        Gaps.Add(static_cast<float>(ToCentimetres(Gap)));
    }
    return Gaps;
}
