using System;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>A fixed number of cars or people on one map. How fast each goes is your business. Call it from one thread at a time.</summary>
    public sealed class Travellers : IDisposable
    {
        private readonly TravellersHandle core;

        /// <summary>Makes up to 1,000,000, who start unplaced.</summary>
        public Travellers(StreetMap map, int count)
        {
            core = new TravellersHandle(map.Core, count);
            Count = count;
        }

        /// <summary>How many there are.</summary>
        public int Count { get; }

        /// <summary>Puts one on a way, from which it takes each turn at random. Returns false if the map lacks the way.</summary>
        public bool Place(int index, ulong way, double along = 0) => core.Place(index, way, along);

        /// <summary>Puts one at the start of a route, which it follows to the end. Returns false if the route is empty or its start is gone.</summary>
        public bool Follow(int index, WayRoute route) => core.Follow(index, route.Ids, route.Ends);

        /// <summary>Keeps one so many metres to the right of its way, so that people can pass.</summary>
        public void KeepAside(int index, float metres) => core.KeepAside(index, metres);

        /// <summary>
        /// Moves each on at its speed, and writes its pose, whose forward points along the way. The pose of one
        /// who is on no way has no size. It allocates nothing.
        /// </summary>
        public void Advance(ReadOnlySpan<float> speeds, float seconds, Span<Matrix4x4> poses)
        {
            if (poses.Length < Count)
            {
                throw new ArgumentException($"There is room for {poses.Length} poses, but there are {Count} travellers.", nameof(poses));
            }
            Span<float> rows = core.Advance(speeds, seconds);
            for (int i = 0; i < Count; i++)
            {
                poses[i] = Axes.PoseToUnity(rows.Slice(TravellersHandle.FloatsInAPose * i));
            }
        }

        /// <summary>Where one is and how it stands, as of the last call that could move it.</summary>
        public GwTraveller State(int index) => core.State(index);

        /// <summary>Writes, for each that fits, how far ahead the next traveller is, up to <paramref name="most"/>.</summary>
        public void Gaps(float most, Span<float> gaps) => core.Gaps(most, gaps);

        /// <summary>Frees them.</summary>
        public void Dispose() => core.Dispose();
    }
}
