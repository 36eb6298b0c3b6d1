using System;
using System.Runtime.InteropServices;

namespace Groundwork.Native
{
    /// <summary>The core's travellers, in its space. Call it from one thread at a time.</summary>
    internal sealed unsafe class TravellersHandle : IDisposable
    {
        public const int FloatsInAPose = 12;

        private readonly OwnedHandle handle;
        private readonly float[] poses;

        public TravellersHandle(StreetMapHandle map, int count)
        {
            handle = new OwnedHandle(map.Handle.Get<ulong>((id, to) => Api.gw_travellers_create(id, (nuint)count, to)), Api.gw_travellers_destroy);
            poses = new float[FloatsInAPose * count];
        }

        public bool Place(int index, ulong way, double along) =>
            handle.Get<uint>((id, isPlaced) => Api.gw_travellers_place(id, (nuint)index, way, along, isPlaced)) != 0;

        public bool Follow(int index, ulong[] ways, GwRouteEnds ends)
        {
            using OwnedHandle.Lease all = handle.Borrow();
            uint isPlaced;
            fixed (ulong* first = ways)
            {
                Status.Check(Api.gw_travellers_follow(all.Id, (nuint)index, first, (nuint)ways.Length, &ends, &isPlaced));
            }
            return isPlaced != 0;
        }

        public void KeepAside(int index, float metres)
        {
            using OwnedHandle.Lease all = handle.Borrow();
            Status.Check(Api.gw_travellers_keep_aside(all.Id, (nuint)index, metres));
        }

        /// <summary>The next call writes over the result. The library refuses any other number of speeds than there are poses.</summary>
        public Span<float> Advance(ReadOnlySpan<float> speeds, float seconds)
        {
            using OwnedHandle.Lease all = handle.Borrow();
            fixed (float* from = &MemoryMarshal.GetReference(speeds), to = poses)
            {
                Status.Check(Api.gw_travellers_advance(all.Id, from, (nuint)speeds.Length, seconds, to));
            }
            return poses;
        }

        public GwTraveller State(int index)
        {
            using OwnedHandle.Lease all = handle.Borrow();
            GwTraveller state;
            Status.Check(Api.gw_travellers_state(all.Id, (nuint)index, &state));
            return state;
        }

        public void Gaps(float most, Span<float> gaps)
        {
            using OwnedHandle.Lease all = handle.Borrow();
            nuint count;
            fixed (float* to = &MemoryMarshal.GetReference(gaps))
            {
                Status.Check(Api.gw_travellers_gaps(all.Id, most, to, (nuint)gaps.Length, &count));
            }
        }

        public void Dispose() => handle.Dispose();
    }
}
