using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Groundwork.Native
{
    /// <summary>One call's view of a host: ids for its objects, and the static callbacks that use them.</summary>
    internal sealed unsafe class NodeCall : IDisposable
    {
        // The collector must never take a delegate whose pointer native code holds.
        private static readonly List<Delegate> Rooted = new();

        public static readonly IntPtr Report = Pointer<Api.GwReportMatch>(OnReport);

        private static readonly GwNodes Callbacks = new()
        {
            StructSize = (uint)sizeof(GwNodes),
            Instantiate = Pointer<Api.GwNodesInstantiate>(OnInstantiate),
            Destroy = Pointer<Api.GwNodesDestroy>(OnDestroy),
            Children = Pointer<Api.GwNodesChildren>(OnChildren),
            Roles = Pointer<Api.GwNodesRoles>(OnRoles),
            SurfaceCount = Pointer<Api.GwNodesSurfaceCount>(OnSurfaceCount),
            Material = Pointer<Api.GwNodesMaterial>(OnGetMaterial),
            SetMaterial = Pointer<Api.GwNodesSetMaterial>(OnSetMaterial),
            NodeName = Pointer<Api.GwNodesNodeName>(OnName),
            MaterialName = Pointer<Api.GwNodesNodeName>(OnName),
            Clips = Pointer<Api.GwNodesClips>(OnClips),
        };

        private readonly ISceneHost host;
        private readonly List<object> objects = new() { null };
        private readonly Dictionary<object, ulong> ids = new();
        private readonly IntPtr self;

        public NodeCall(ISceneHost host)
        {
            this.host = host;
            self = GCHandle.ToIntPtr(GCHandle.Alloc(this));
        }

        public List<GwSurfaceMatch> Matches { get; } = new();

        public GwNodes Table
        {
            get
            {
                GwNodes table = Callbacks;
                table.User = (void*)self;
                return table;
            }
        }

        public object this[ulong id] => objects[(int)id];

        /// <summary>Zero for null, and for an object that says it equals null, as a destroyed one does.</summary>
        public ulong IdOf(object item)
        {
            if (item == null || item.Equals(null))
            {
                return 0;
            }
            if (ids.TryAdd(item, (ulong)objects.Count))
            {
                objects.Add(item);
            }
            return ids[item];
        }

        public void Dispose() => GCHandle.FromIntPtr(self).Free();

        private static IntPtr Pointer<T>(T callback) where T : Delegate
        {
            Rooted.Add(callback);
            return Marshal.GetFunctionPointerForDelegate(callback);
        }

        private static int Guard(void* user, Action<NodeCall> work)
        {
            try
            {
                work((NodeCall)GCHandle.FromIntPtr((IntPtr)user).Target);
                return 0;
            }
            catch (Exception exception)
            {
                return Status.Hold(exception);
            }
        }

        [MonoPInvokeCallback(typeof(Api.GwNodesInstantiate))]
        private static int OnInstantiate(void* user, ulong scene, ulong* root) =>
            Guard(user, call => *root = scene == 0 ? 0 : call.IdOf(call.host.Instantiate(call[scene])));

        [MonoPInvokeCallback(typeof(Api.GwNodesDestroy))]
        private static int OnDestroy(void* user, ulong root) =>
            Guard(user, call =>
            {
                object doomed = call[root];
                // A cache's call lives long, and must not keep what it has dropped.
                call.ids.Remove(doomed);
                call.objects[(int)root] = null;
                call.host.Destroy(doomed);
            });

        [MonoPInvokeCallback(typeof(Api.GwNodesChildren))]
        private static int OnChildren(void* user, ulong node, ulong* children, nuint capacity, nuint* count) =>
            Guard(user, call =>
            {
                IReadOnlyList<object> listed = call.host.Children(call[node]);
                *count = (nuint)listed.Count;
                for (int i = 0; i < Math.Min(listed.Count, (int)capacity); i++)
                {
                    children[i] = call.IdOf(listed[i]);
                }
            });

        [MonoPInvokeCallback(typeof(Api.GwNodesRoles))]
        private static int OnRoles(void* user, ulong node, GwRoles* roles) =>
            Guard(user, call => *roles = call.host.Roles(call[node]));

        [MonoPInvokeCallback(typeof(Api.GwNodesSurfaceCount))]
        private static int OnSurfaceCount(void* user, ulong mesh, uint* count) =>
            Guard(user, call => *count = (uint)call.host.SurfaceCount(call[mesh]));

        [MonoPInvokeCallback(typeof(Api.GwNodesMaterial))]
        private static int OnGetMaterial(void* user, ulong mesh, uint surface, ulong* material) =>
            Guard(user, call => *material = call.IdOf(call.host.GetMaterial(call[mesh], (int)surface)));

        [MonoPInvokeCallback(typeof(Api.GwNodesSetMaterial))]
        private static int OnSetMaterial(void* user, ulong mesh, uint surface, ulong material) =>
            Guard(user, call => call.host.SetMaterial(call[mesh], (int)surface, call[material]));

        [MonoPInvokeCallback(typeof(Api.GwNodesNodeName))]
        private static int OnName(void* user, ulong item, byte* name, nuint capacity) => Guard(user, call =>
        {
            byte[] bytes = Encoding.UTF8.GetBytes(call.host.Name(call[item]) ?? "");
            Marshal.Copy(bytes, 0, (IntPtr)name, Math.Min(bytes.Length, (int)capacity));
        });

        [MonoPInvokeCallback(typeof(Api.GwNodesClips))]
        private static int OnClips(void* user, ulong player, GwClips* clips) =>
            Guard(user, call => *clips = call.host.Clips(call[player]));

        [MonoPInvokeCallback(typeof(Api.GwReportMatch))]
        private static int OnReport(void* user, GwSurfaceMatch* line) => Guard(user, call => call.Matches.Add(*line));
    }
}
