namespace Groundwork.Native
{
    /// <summary>The core's street map, in its space. Any thread may use it, and the collector frees it.</summary>
    internal sealed unsafe class StreetMapHandle
    {
        public StreetMapHandle()
        {
            Status.CheckVersion();
            ulong id;
            Status.Check(Api.gw_street_map_create(0, &id));
            Handle = new OwnedHandle(id, Api.gw_street_map_destroy);
        }

        public OwnedHandle Handle { get; }

        /// <summary>With null, it shows nothing.</summary>
        public void SetPlan(Plan plan)
        {
            using OwnedHandle.Lease map = Handle.Borrow();
            using OwnedHandle.Lease? shown = plan?.Handle.Borrow();
            Status.Check(Api.gw_street_map_set_plan(map.Id, shown?.Id ?? 0));
        }

        public void Place(GwVec3 position, GwQuat rotation, GwVec3 scale)
        {
            using OwnedHandle.Lease map = Handle.Borrow();
            Status.Check(Api.gw_street_map_place(map.Id, &position, &rotation, &scale));
        }

        public GwSpot Nearest(GwTravelMode mode, GwVec3 point, GwVec3 heading)
        {
            using OwnedHandle.Lease map = Handle.Borrow();
            GwSpot spot;
            Status.Check(Api.gw_street_map_nearest(map.Id, mode, &point, &heading, &spot));
            return spot;
        }

        public ulong[] Ways(GwTravelMode mode) => Handle.List<ulong>((id, to, capacity, count) => Api.gw_street_map_ways(id, mode, to, capacity, count));

        public GwWay Way(ulong way) => Handle.GetGrowing<GwWay>((id, to, size) => Api.gw_street_map_way(id, way, to, size));

        public GwVec3[] Points(ulong way) => Handle.List<GwVec3>((id, to, capacity, count) => Api.gw_street_map_way_points(id, way, to, capacity, count));

        public ulong[] Links(ulong way, GwWayLink link) =>
            Handle.List<ulong>((id, to, capacity, count) => Api.gw_street_map_way_links(id, way, link, to, capacity, count));

        public bool IsGreen(ulong lane, double seconds)
        {
            using OwnedHandle.Lease map = Handle.Borrow();
            uint isGreen;
            Status.Check(Api.gw_street_map_is_green(map.Id, lane, seconds, &isGreen));
            return isGreen != 0;
        }

        public (ulong[] Ways, GwVec3[] Points, GwRouteEnds Ends) Route(GwTravelMode mode, GwVec3 from, GwVec3 to)
        {
            using OwnedHandle.Lease map = Handle.Borrow();
            ulong found;
            Status.Check(Api.gw_street_map_route(map.Id, mode, &from, &to, &found));
            using var route = new OwnedHandle(found, Api.gw_route_destroy);
            return (route.List<ulong>(Api.gw_route_ways), route.List<GwVec3>(Api.gw_route_points), route.Get<GwRouteEnds>(Api.gw_route_ends));
        }
    }
}
