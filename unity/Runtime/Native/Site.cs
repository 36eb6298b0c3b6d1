using System;
using System.Threading;

namespace Groundwork.Native
{
    /// <summary>A greybox site.</summary>
    public sealed class Site : Level
    {
        private Site(ulong id) : base(id)
        {
        }

        /// <summary>
        /// Builds a JSON recipe, whose relative paths start at <paramref name="folder"/>, and returns
        /// when it is done. <paramref name="progress"/> runs on a working thread.
        /// </summary>
        public static Site Build(string recipe, string folder = "", Action<double> progress = null, CancellationToken cancel = default) =>
            new(Generate("site", recipe, folder, progress, cancel));
    }
}
