using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading;

namespace Groundwork.Native
{
    /// <summary>A road that is kept as it is drawn, in the core's space. The city grows round it.</summary>
    public sealed class DrawnRoad
    {
        /// <summary>Its middle line, which must lie on the land.</summary>
        public GwPoint[] Points { get; set; } = Array.Empty<GwPoint>();

        /// <summary>Its rank.</summary>
        public GwRoadClass Class { get; set; }

        /// <summary>From kerb to kerb: 1 to 40, or 0 for its class's.</summary>
        public double Width { get; set; }
    }

    /// <summary>A city.</summary>
    public sealed unsafe class City : Level
    {
        private City(ulong id) : base(id)
        {
        }

        /// <summary>
        /// Builds a JSON recipe as <see cref="Site.Build"/> does. <paramref name="land"/> takes the place of
        /// the recipe's terrain, and the <paramref name="drawn"/> roads are added to the recipe's.
        /// </summary>
        public static City Build(string recipe, string folder = "", Heightfield land = null, IReadOnlyList<DrawnRoad> drawn = null,
            Action<double> progress = null, CancellationToken cancel = default)
        {
            Status.CheckVersion();
            drawn ??= Array.Empty<DrawnRoad>();
            byte[] json = Encoding.UTF8.GetBytes(recipe);
            GwPoint[] points = drawn.SelectMany(road => road.Points).ToArray();
            using var path = new Utf8Strings(new[] { folder });
            using OwnedHandle.Lease? field = land?.Handle.Borrow();
            return new City(LongWork.Run((report, user, made) =>
            {
                fixed (byte* text = json)
                fixed (GwPoint* first = points)
                fixed (GwDrawnRoad* roads = Describe(drawn, first))
                {
                    return Api.gw_city_build(text, (nuint)json.Length, path.Items[0], field?.Id ?? 0, roads, (nuint)drawn.Count, report, user, made);
                }
            }, progress, cancel));
        }

        /// <summary>Its roads and lots. The caller owns the result.</summary>
        public Plan GetPlan() => new(handle.Get<ulong>(Api.gw_city_plan));

        /// <summary>For each of the terrain's samples, 1 if a road or its pavement lies on it.</summary>
        public byte[] GetRoadMask() => handle.List<byte>(Api.gw_city_road_mask);

        private static GwDrawnRoad[] Describe(IReadOnlyList<DrawnRoad> drawn, GwPoint* points)
        {
            var roads = new GwDrawnRoad[drawn.Count];
            for (int i = 0; i < roads.Length; i++)
            {
                roads[i] = new GwDrawnRoad { Points = points, Count = (nuint)drawn[i].Points.Length, Width = drawn[i].Width, RoadClass = drawn[i].Class };
                points += drawn[i].Points.Length;
            }
            return roads;
        }
    }
}
