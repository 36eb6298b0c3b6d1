using System;
using System.Globalization;
using System.Text;

namespace Groundwork.Native
{
    /// <summary>What a GwLot leaves out.</summary>
    internal readonly struct LotInfo
    {
        public readonly string Id;
        public readonly GwZones Zone;
        public readonly string Model;

        public unsafe LotInfo(GwLotInfo lent)
        {
            Id = Plan.Spell(lent.Id);
            Zone = lent.Zone;
            Model = *lent.Model != 0 ? OwnedHandle.Text(lent.Model) : null;
        }
    }

    /// <summary>A copy of a GwStreet.</summary>
    internal readonly struct StreetInfo
    {
        public readonly string Id;
        public readonly string Class;
        public readonly GwVec3[] Points;
        public readonly double Width;

        public unsafe StreetInfo(GwStreet lent)
        {
            Id = Plan.Spell(lent.Id);
            Class = OwnedHandle.Text(lent.ClassName);
            Points = new Span<GwVec3>(lent.Points, (int)lent.Count).ToArray();
            Width = lent.Width;
        }
    }

    /// <summary>The roads and lots of a city or a tile, in the core's space. It never changes, and any thread may use it.</summary>
    public sealed unsafe class Plan : IDisposable
    {
        internal Plan(ulong id) => Handle = new OwnedHandle(id, Api.gw_plan_destroy);

        internal OwnedHandle Handle { get; }

        /// <summary>Reads the text of a city.json.</summary>
        public static Plan FromJson(string json)
        {
            Status.CheckVersion();
            byte[] bytes = Encoding.UTF8.GetBytes(json);
            ulong id;
            fixed (byte* from = bytes)
            {
                Status.Check(Api.gw_plan_from_json(from, (nuint)bytes.Length, &id));
            }
            return new Plan(id);
        }

        /// <summary>The text of city.json.</summary>
        public string ToJson() => Encoding.UTF8.GetString(Handle.List<byte>(Api.gw_plan_to_json));

        /// <summary>Every lot, by its index.</summary>
        public GwLot[] Lots() => Handle.List<GwLot>(Api.gw_plan_lots);

        /// <summary>The index of the lot whose building covers a point, or null.</summary>
        public int? LotAt(GwPoint point) =>
            Handle.Get<int>((id, index) => Api.gw_plan_lot_at(id, point.X, point.Z, index)) is >= 0 and int found ? found : null;

        /// <summary>The nearest point on a road's middle line, or null if there is no road.</summary>
        public GwVec3? NearestRoadPoint(GwPoint point)
        {
            GwVec3 found = Handle.Get<GwVec3>((id, nearest) => Api.gw_plan_nearest_road_point(id, point.X, point.Z, nearest));
            return double.IsNaN(found.Y) ? null : found;
        }

        /// <summary>The way between the road points nearest to two places. It is empty if no road joins them.</summary>
        public GwVec3[] Route(GwPoint from, GwPoint to) => Handle.List<GwVec3>((id, points, capacity, count) =>
        {
            (GwPoint start, GwPoint end) = (from, to);
            return Api.gw_plan_route(id, &start, &end, points, capacity, count);
        });

        /// <summary>Frees it. What it gave lives on.</summary>
        public void Dispose() => Handle.Dispose();

        /// <summary>An id as recipes and city.json have it.</summary>
        internal static string Spell(ulong id) => id.ToString("x8", CultureInfo.InvariantCulture);

        internal LotInfo[] LotInfos()
        {
            using OwnedHandle.Lease keepsTheText = Handle.Borrow();
            return Array.ConvertAll(Handle.List<GwLotInfo>(Api.gw_plan_lot_infos), lent => new LotInfo(lent));
        }

        internal StreetInfo[] Streets()
        {
            using OwnedHandle.Lease keepsThePoints = Handle.Borrow();
            return Array.ConvertAll(Handle.List<GwStreet>(Api.gw_plan_streets), lent => new StreetInfo(lent));
        }
    }
}
