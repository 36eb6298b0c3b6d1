using System;
using System.Collections.Generic;
using System.Linq;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>A road that is kept as it is drawn. The city grows round it.</summary>
    [Serializable]
    public sealed class RoadPath
    {
        /// <summary>Its children, in order, are the road's middle line. Their heights do not matter.</summary>
        [Tooltip("Its children, in order, are the road's middle line. Their heights do not matter.")]
        public Transform points;

        /// <summary>Makes it a side street, not a through road.</summary>
        [Tooltip("Makes it a side street, not a through road.")]
        public bool isMinor;

        /// <summary>From kerb to kerb: 1 to 40, or 0 for the recipe's.</summary>
        [Tooltip("From kerb to kerb: 1 to 40, or 0 for the recipe's.")]
        public float width;
    }

    /// <summary>A building's place, in world space.</summary>
    public readonly struct Lot
    {
        private readonly LotInfo info;

        internal Lot(int index, GwLot lot, LotInfo info, Converter<GwVec3, Vector3> place, float scale = 1)
        {
            Vector3 Corner(GwPoint point) => place(new GwVec3 { X = point.X, Y = lot.Y, Z = point.Z });
            this.info = info;
            Footprint = new[] { Corner(lot.FrontStart), Corner(lot.FrontEnd), Corner(lot.BackEnd), Corner(lot.BackStart) };
            Index = index;
            Entrance = place(lot.Entrance);
            Height = (float)lot.Height * scale;
            Shoreline = lot.Shoreline != 0;
        }

        /// <summary>Its place among the lots of its city or tile.</summary>
        public int Index { get; }

        /// <summary>The name by which a recipe's edits know it. It outlives edits elsewhere.</summary>
        public string Id => info.Id;

        /// <summary>What it is for: one zone.</summary>
        public GwZones Zone => info.Zone;

        /// <summary>The name of the kit's building that stands on it, or null.</summary>
        public string Model => info.Model;

        /// <summary>The four corners of the floor. The first two are on its front.</summary>
        public IReadOnlyList<Vector3> Footprint { get; }

        /// <summary>From the floor to the eaves.</summary>
        public float Height { get; }

        /// <summary>The point of the road that it faces.</summary>
        public Vector3 Entrance { get; }

        /// <summary>Whether it reaches over water.</summary>
        public bool Shoreline { get; }
    }

    /// <summary>A city on carved land. Its queries are in world space, and find nothing until it is built.</summary>
    [AddComponentMenu("Groundwork/City"), ExecuteAlways]
    public sealed class GroundworkCity : RecipeGenerator
    {
        /// <summary>Added to the recipe's drawn roads when a build starts.</summary>
        [Tooltip("Added to the recipe's drawn roads when a build starts.")]
        public List<RoadPath> roads = new();

        private readonly Lazy<StreetMap> streetMap = new(() => new StreetMap());

        [NonSerialized] private Plan mapped;

        /// <summary>Starts with the recipe of a small city.</summary>
        public GroundworkCity() : base("city", "{\"version\": 1, \"land\": {\"width\": 512, \"depth\": 512}, \"city\": {\"seed\": 1}}")
        {
        }

        /// <summary>If set, it takes the place of the recipe's terrain. Do not dispose it during a build.</summary>
        public Heightfield Land { get; set; }

        /// <summary>The roads and lots in the core's space, or null. The component owns them.</summary>
        public Plan Plan => Result?.Plan;

        /// <summary>For each sample of <see cref="RecipeGenerator.Heightfield"/>, 1 under a road or its pavement.</summary>
        public IReadOnlyList<byte> RoadMask => Result?.RoadMask ?? Array.Empty<byte>();

        /// <summary>Its lanes and footways. The one map follows each rebuild, and the object as of its last Update.</summary>
        public StreetMap StreetMap => streetMap.Value;

        /// <summary>How many lots there are.</summary>
        public int LotCount => Result?.Lots.Length ?? 0;

        /// <summary>The lot with an index below <see cref="LotCount"/>.</summary>
        public Lot GetLot(int index) => index >= 0 && index < LotCount
            ? new Lot(index, Result.Lots[index], Result.LotInfos[index], FromPlan, transform.lossyScale.y)
            : throw new ArgumentOutOfRangeException(nameof(index), index, $"The city has {LotCount} lots.");

        /// <summary>The lot whose building covers a point.</summary>
        public Lot? LotAt(Vector3 point) => Plan?.LotAt(ToPlan(point)) is int index ? GetLot(index) : null;

        /// <summary>Every street.</summary>
        public Street[] GetStreets() => Array.ConvertAll(Plan?.Streets() ?? Array.Empty<StreetInfo>(), street => new Street(street, FromPlan));

        /// <summary>The nearest point on a road's middle line.</summary>
        public Vector3? NearestRoadPoint(Vector3 point) => Plan?.NearestRoadPoint(ToPlan(point)) is GwVec3 found ? FromPlan(found) : null;

        /// <summary>The way between the road points nearest to two places. It is empty if no road joins them.</summary>
        public Vector3[] Route(Vector3 from, Vector3 to) =>
            Array.ConvertAll(Plan?.Route(ToPlan(from), ToPlan(to)) ?? Array.Empty<GwVec3>(), FromPlan);

        private protected override Generate PrepareBuild()
        {
            Heightfield land = Land;
            DrawnRoad[] drawn = roads.Where(road => road.points != null).Select(Draw).ToArray();
            return (json, files, progress, cancel) => City.Build(json, files, land, drawn, progress, cancel);
        }

        private protected override void FollowTransform()
        {
            base.FollowTransform();
            if (Plan != null)
            {
                StreetMap.Core.Place(Axes.ToCore(transform.position), Axes.ToCore(transform.rotation), Axes.Widen(transform.lossyScale));
            }
            if (mapped != Plan)
            {
                StreetMap.Core.SetPlan(mapped = Plan);
            }
        }

        private DrawnRoad Draw(RoadPath road) => new()
        {
            Points = Enumerable.Range(0, road.points.childCount).Select(child => ToPlan(road.points.GetChild(child).position)).ToArray(),
            Class = road.isMinor ? GwRoadClass.Minor : GwRoadClass.Major,
            Width = road.width,
        };

        private GwPoint ToPlan(Vector3 point) => Axes.ToCorePoint(transform.InverseTransformPoint(point));

        private Vector3 FromPlan(GwVec3 point) => transform.TransformPoint(Axes.ToUnity(point));
    }
}
