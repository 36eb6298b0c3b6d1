using System;
using System.Collections.Generic;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>A lane, or one direction of a footway. It names other ways by their ids.</summary>
    public sealed class Way
    {
        private readonly GwWay core;

        internal Way(StreetMapHandle map, ulong id, GwWay core)
        {
            this.core = core;
            Points = Array.ConvertAll(map.Points(id), Axes.ToUnity);
            Next = map.Links(id, GwWayLink.Next);
            Crosses = map.Links(id, GwWayLink.Crosses);
            GivesWay = map.Links(id, GwWayLink.GivesWay);
        }

        /// <summary>What it is.</summary>
        public GwWayKind Kind => core.Kind;

        /// <summary>Its middle line on the surface, in the direction of travel.</summary>
        public IReadOnlyList<Vector3> Points { get; }

        /// <summary>Along that line.</summary>
        public float Length => (float)core.Length;

        /// <summary>From side to side.</summary>
        public float Width => (float)core.Width;

        /// <summary>Its limit or, if that is less, what its bend allows, in metres a second.</summary>
        public float Speed => (float)core.Speed;

        /// <summary>The ways that it leads into. In a world, only those in loaded tiles are known.</summary>
        public IReadOnlyList<ulong> Next { get; }

        /// <summary>The junction lanes that cross it or merge with it.</summary>
        public IReadOnlyList<ulong> Crosses { get; }

        /// <summary>Those of them that go first, when both may go.</summary>
        public IReadOnlyList<ulong> GivesWay { get; }

        /// <summary>If lights control it, the seconds in their cycle, and when its green starts and how long it lasts.</summary>
        public (double Cycle, double GreenFrom, double GreenFor)? Lights => core.HasLights != 0 ? (core.Cycle, core.GreenFrom, core.GreenFor) : null;
    }

    /// <summary>A place on a way.</summary>
    public readonly struct WaySpot
    {
        private readonly GwSpot core;

        internal WaySpot(GwSpot core) => this.core = core;

        /// <summary>The way's id.</summary>
        public ulong Way => core.Way;

        /// <summary>How far along it the place is.</summary>
        public double Along => core.Along;

        /// <summary>The place, on the surface.</summary>
        public Vector3 Point => Axes.ToUnity(core.Point);

        /// <summary>The direction of travel there.</summary>
        public Vector3 Heading => Axes.ToUnity(core.Heading);
    }

    /// <summary>Ways that lead into one another, from a place on the first to a place on the last. It is empty if none was found.</summary>
    public sealed class WayRoute
    {
        internal WayRoute((ulong[] Ways, GwVec3[] Points, GwRouteEnds Ends) found)
        {
            Ids = found.Ways;
            Points = Array.ConvertAll(found.Points, Axes.ToUnity);
            Ends = found.Ends;
        }

        /// <summary>Their ids, in order.</summary>
        public IReadOnlyList<ulong> Ways => Ids;

        /// <summary>Its whole line.</summary>
        public IReadOnlyList<Vector3> Points { get; }

        internal ulong[] Ids { get; }

        internal GwRouteEnds Ends { get; }
    }
}
