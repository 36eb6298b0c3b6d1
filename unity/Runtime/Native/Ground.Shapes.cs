using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Groundwork.Native
{
    /// <summary>A host's static colliders. Each method adds to the list that it is given.</summary>
    public interface IShapeSource
    {
        /// <summary>Adds every static body that may lie over an area, at any height.</summary>
        void List(GwArea area, List<GwBody> bodies);

        /// <summary>Adds the shapes of a listed body, or none if it has gone since.</summary>
        void Read(ulong body, GwArea area, List<GwShape> shapes);
    }

    public sealed unsafe partial class Ground
    {
        private static readonly Api.GwListBodies ListDelegate = OnList;
        private static readonly Api.GwReadShapes ReadDelegate = OnRead;
        private static readonly IntPtr ListPointer = Marshal.GetFunctionPointerForDelegate(ListDelegate);
        private static readonly IntPtr ReadPointer = Marshal.GetFunctionPointerForDelegate(ReadDelegate);

        private readonly LentList<GwBody> bodies = new();
        private readonly LentList<GwShape> shapes = new();
        private IShapeSource source;

        /// <summary>Advances one tick: follows the shapes, fills tiles from them, and casts deferred points.</summary>
        public void Tick(IShapeSource shapeSource) => Lend(shapeSource, false);

        /// <summary>Follows the shapes now, everywhere that tiles are in use, as far as one tick's time allows.</summary>
        public void ListAgain(IShapeSource shapeSource)
        {
            Check(Api.gw_ground_list_again(handle.Id));
            Lend(shapeSource, true);
        }

        /// <summary>Takes a collider that could not be read, and says whether there was one. Each comes once.</summary>
        public bool NextUnreadable(out ulong collider)
        {
            ulong id;
            uint found;
            Check(Api.gw_ground_next_unreadable(handle.Id, &id, &found));
            collider = id;
            return found != 0;
        }

        private void Lend(IShapeSource shapeSource, bool onlyReads)
        {
            GwRays rays = Rays();
            var table = new GwShapes { StructSize = (uint)sizeof(GwShapes), User = rays.User, List = ListPointer, Read = ReadPointer };
            source = shapeSource;
            GwStatus status = onlyReads
                ? Api.gw_ground_read_shapes(handle.Id, &table, &rays)
                : Api.gw_ground_tick_with_shapes(handle.Id, &table, &rays);
            bodies.Unpin();
            shapes.Unpin();
            Check(status);
        }

        [MonoPInvokeCallback(typeof(Api.GwListBodies))]
        private static int OnList(void* user, GwArea* area, double seconds, GwBody** first, nuint* count)
        {
            try
            {
                Ground ground = Owner(user);
                ground.source.List(*area, ground.bodies.Emptied());
                *first = ground.bodies.Pin(count);
                return 0;
            }
            catch (Exception exception)
            {
                return Status.Hold(exception);
            }
        }

        [MonoPInvokeCallback(typeof(Api.GwReadShapes))]
        private static int OnRead(void* user, ulong body, GwArea* area, GwShape** first, nuint* count)
        {
            try
            {
                Ground ground = Owner(user);
                ground.source.Read(body, *area, ground.shapes.Emptied());
                *first = ground.shapes.Pin(count);
                return 0;
            }
            catch (Exception exception)
            {
                return Status.Hold(exception);
            }
        }

        /// <summary>A list that the library reads after a callback has returned.</summary>
        private sealed class LentList<T> where T : unmanaged
        {
            private readonly List<T> items = new();
            private T[] lent = new T[1];
            private GCHandle pin;

            public List<T> Emptied()
            {
                items.Clear();
                return items;
            }

            public T* Pin(nuint* count)
            {
                Unpin();
                lent = lent.Length < items.Count ? new T[items.Capacity] : lent;
                items.CopyTo(lent);
                pin = GCHandle.Alloc(lent, GCHandleType.Pinned);
                *count = (nuint)items.Count;
                return (T*)pin.AddrOfPinnedObject();
            }

            public void Unpin()
            {
                if (pin.IsAllocated)
                {
                    pin.Free();
                }
            }
        }
    }
}
